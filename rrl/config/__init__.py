"""From YAML text, through the variants, to resolved settings. A config flows only that way."""
