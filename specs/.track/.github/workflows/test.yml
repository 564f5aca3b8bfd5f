name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify-exercises:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: bin/verify-exercises
