"""Pictures of games and rewards. Matplotlib loads only when a figure is drawn."""
