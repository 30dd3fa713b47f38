"""Rules with state: procedures, and the scenes and playtests that run them. It knows no game, field or move."""
