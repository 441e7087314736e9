"""The library as a web page or a spreadsheet."""
