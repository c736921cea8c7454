"""Who acts in the worlds: teammates, adversaries, planners and estimators."""
