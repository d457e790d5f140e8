"""What `import offkey` gives: functions that return an evaluation or a frame."""
