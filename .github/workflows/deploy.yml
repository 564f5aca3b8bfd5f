# Deploys all three images with Exercism's own workflow, which builds the Dockerfile's last stage.
name: Deploy

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

jobs:
  deploy:
    if: github.repository_owner == 'exercism'
    strategy:
      matrix:
        tool: [test-runner, analyzer, representer]
    uses: exercism/github-actions/.github/workflows/docker-build-push-image.yml@main
    with:
      image_name: scratch-${{ matrix.tool }}
    secrets:
      DOCKER_BUILD_ARGS: TOOL=${{ matrix.tool }}
      AWS_ACCOUNT_ID: ${{ secrets.AWS_ACCOUNT_ID }}
      AWS_REGION: ${{ secrets.AWS_REGION }}
      AWS_ECR_ACCESS_KEY_ID: ${{ secrets.AWS_ECR_ACCESS_KEY_ID }}
      AWS_ECR_SECRET_ACCESS_KEY: ${{ secrets.AWS_ECR_SECRET_ACCESS_KEY }}
      DOCKERHUB_USERNAME: ${{ secrets.DOCKERHUB_USERNAME }}
      DOCKERHUB_PASSWORD: ${{ secrets.DOCKERHUB_PASSWORD }}
