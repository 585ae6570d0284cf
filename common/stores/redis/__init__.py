"""What Redis holds. None of it is a fact: it may come back empty or old, and nothing is lost."""
