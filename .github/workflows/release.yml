name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
    env:
      RELEASE_LOCATION: ${{ vars.RELEASE_LOCATION || format('{0}/{1}/releases/latest/download', github.server_url, github.repository) }}
      # The latest release is never a pre-release, so the installers of one fetch it by its tag.
      RELEASE_DOWNLOAD: ${{ contains(github.ref_name, '-') && format('{0}/{1}/releases/download/{2}', github.server_url, github.repository, github.ref_name) || '' }}
      GORELEASER_CURRENT_TAG: ${{ github.ref_name }}
      HAS_NPM_TOKEN: ${{ secrets.NPM_TOKEN != '' }}
      HAS_TAP_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: 1.26.x
          cache: false
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          install-only: true
      - name: Build once from a cache of its own, to compare with
        run: |
          GOCACHE="$RUNNER_TEMP/cache" goreleaser release --skip publish
          cp dist/SHA256SUMS "$RUNNER_TEMP/first"
      - name: Build again, and upload as a draft
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: GO_VERSION=$(go env GOVERSION) goreleaser release --clean --draft
      - name: Publish, if both builds are the same
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          diff "$RUNNER_TEMP/first" dist/SHA256SUMS
          gh release edit "$GITHUB_REF_NAME" --draft=false
      - name: Publish to npm
        if: env.HAS_NPM_TOKEN == 'true'
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "\${NPM_TOKEN}"
          tag=latest
          if [[ $GITHUB_REF_NAME == *-* ]]; then tag=next; fi
          # The launcher comes last, so that it never names a package that is not there.
          for package in ./dist/npm-rmguard-[a-z]*.tgz ./dist/npm-rmguard-[0-9]*.tgz; do
            npm publish "$package" --access public --tag "$tag"
          done
      - name: Publish to the Homebrew tap
        if: env.HAS_TAP_TOKEN == 'true' && !contains(github.ref_name, '-')
        env:
          GH_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN }}
        run: |
          formula=repos/$GITHUB_REPOSITORY_OWNER/homebrew-tap/contents/Formula/rmguard.rb
          replaces=()
          if last=$(gh api "$formula" --jq .sha); then replaces=(-f "sha=$last"); fi
          gh api --method PUT "$formula" "${replaces[@]}" -f message="rmguard $GITHUB_REF_NAME" \
            -f content="$(base64 -w0 dist/homebrew/Formula/rmguard.rb)"
