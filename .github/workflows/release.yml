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
      HAS_PACKAGES_TOKEN: ${{ secrets.PACKAGES_TOKEN != '' }}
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
      - name: Publish to the Homebrew tap, and to the plugin's marketplace
        if: env.HAS_PACKAGES_TOKEN == 'true' && !contains(github.ref_name, '-')
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ secrets.PACKAGES_TOKEN }}
        run: |
          gh auth setup-git
          gh repo clone "$GITHUB_REPOSITORY_OWNER/homebrew-tap" tap -- --depth 1
          cp -R "$GITHUB_WORKSPACE/dist/homebrew/Formula" tap
          gh repo clone "$GITHUB_REPOSITORY-plugin" marketplace -- --depth 1
          git -C marketplace rm -r --quiet --ignore-unmatch plugin
          unzip -qo "$GITHUB_WORKSPACE"/dist/*_claude-plugin.zip -d marketplace
          for repository in tap marketplace; do
            git -C "$repository" add --all
            git -C "$repository" -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
              commit --message "rmguard $GITHUB_REF_NAME"
            git -C "$repository" push origin HEAD
          done
