"""The types of what the line knows. Nothing here touches a store."""
