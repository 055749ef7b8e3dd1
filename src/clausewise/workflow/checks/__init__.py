"""What is checked before a run starts its first job."""
