"""A signature as ink on paper: lifted from a scan, or drawn from a pen trace."""
