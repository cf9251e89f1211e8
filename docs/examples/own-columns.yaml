columns:
  time: when
  model: engine used
  input: sent
  output: received
  cache_read: hit
labels: [squad]
cached_inside_input: true
