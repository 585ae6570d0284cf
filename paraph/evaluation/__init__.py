"""Error rates on a labelled corpus."""
