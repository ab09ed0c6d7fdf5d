"""First-order logic: terms, facts, rules, queries and language bias."""
