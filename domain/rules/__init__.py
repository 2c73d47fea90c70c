"""Rule sets as data: the shipped ones, overlays on them, and changes to them."""
