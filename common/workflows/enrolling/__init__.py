"""From the specimens in the bucket to judged samples, and from the admitted samples to a template."""
