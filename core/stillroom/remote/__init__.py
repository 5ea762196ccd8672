"""What the stores that sit on another engine share: row layout, paging, retries and locks."""
