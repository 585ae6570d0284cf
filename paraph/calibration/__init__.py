"""From a method's features to a likelihood ratio, and from that to a decision."""
