"""What every process of the line shares: settings, records and the stores."""
