// Filters the rows of the catalogue by the form above it. Without scripts, every row shows.
{
  const form = document.querySelector("#filter");
  const rows = [...document.querySelectorAll("#modules tbody tr")];
  const texts = rows.map((row) => `${row.textContent} ${row.dataset.text}`.toLowerCase().replace(/\s+/g, " "));

  const filter = () => {
    const { search, ...choices } = Object.fromEntries(new FormData(form));
    // A plural finds the singular too, and a phrase is looked for whole before word by word.
    const stems = search.toLowerCase().split(/\s+/).map((word) => word.replace(/(...)s$/, "$1"));
    const phrase = search.toLowerCase().trim().replace(/(...)s$/, "$1");
    const words = texts.some((text) => text.includes(phrase)) ? [phrase] : stems;
    for (const [at, row] of rows.entries()) {
      const text = texts[at];
      const chosen = ([key, value]) => !value || row.dataset[key].split(",").includes(value);
      row.hidden = !(words.every((word) => text.includes(word)) && Object.entries(choices).every(chosen));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    form.querySelector("output").value = `${shown} of ${rows.length}`;
  };

  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", filter);
}
