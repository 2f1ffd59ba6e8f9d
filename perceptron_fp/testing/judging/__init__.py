"""What a candidate's weights show: laws, replays by the core, and legal runs."""
