packages:
  - packages/*

allowBuilds:
  esbuild: true
  node: true
