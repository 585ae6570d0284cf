"""From a page to the signatures on it: sort, find, clean."""
