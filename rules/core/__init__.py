"""What every rule system shares: state, commands, dice, questions and views."""
