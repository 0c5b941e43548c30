from metafeatures.selection.insight import held_out_r2 as held_out_r2
