"""The worlds: boards, rules, Mesa models, frames and recordings."""
