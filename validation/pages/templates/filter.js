// Filters the rows of the index by the form above it. Without scripts, every row shows.
const form = document.querySelector("form");
const rows = [...document.querySelectorAll("#modules tbody tr")];

function filter() {
  const { search, ...choices } = Object.fromEntries(new FormData(form));
  const words = search.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = `${row.textContent} ${row.dataset.text}`.toLowerCase();
    const chosen = ([key, value]) => !value || row.dataset[key].split(",").includes(value);
    row.hidden = !(words.every((word) => text.includes(word)) && Object.entries(choices).every(chosen));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  form.querySelector("output").value = `${shown} of ${rows.length}`;
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("pageshow", filter);
