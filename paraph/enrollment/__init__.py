"""From a signer's samples to a template: reading them, judging them and learning from those that count."""
