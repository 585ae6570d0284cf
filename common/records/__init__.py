"""The line's data types. Nothing here touches a store."""
