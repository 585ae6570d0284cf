"""What the line does with its stores. Each function takes the `Line` that it works on."""
