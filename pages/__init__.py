"""One short script a page. Arithmetic lives in `costlib`."""
