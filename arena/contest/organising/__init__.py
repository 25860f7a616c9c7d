"""What an organiser does to a contest, whether or not it is being served."""
