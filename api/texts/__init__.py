"""Documents for people to read, paste or open in a spreadsheet."""
