"""A signature as ink on paper. It is either segmented from a scan, or rendered from a pen trace."""
