"""What happens without a person: waits, deadlines and queued turns."""
