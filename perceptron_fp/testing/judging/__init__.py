"""What a candidate's weights show: replays of the family's members, and the legal runs."""
