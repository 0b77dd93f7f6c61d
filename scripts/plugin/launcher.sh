#!/bin/sh
# Stands in the plugin's bin folder as rmguard and as rmguard-hook, and starts that program for this platform.
# It also replaces the second with a link to the native hook, so that no later call pays for a shell.
bin=${0%/*}
name=${0##*/}

case $(uname -sm) in
'Linux x86_64') platform=linux_amd64 ;;
'Linux aarch64' | 'Linux arm64') platform=linux_arm64 ;;
'Darwin x86_64') platform=darwin_amd64 ;;
'Darwin arm64') platform=darwin_arm64 ;;
MINGW* | MSYS* | CYGWIN*) exec "$bin/$name.exe" "$@" ;;
*)
	echo "rmguard: the plugin has no program for $(uname -sm). To go on, run: claude plugin uninstall rmguard" >&2
	exit 1
	;;
esac
native=../programs/$platform

# In a read-only folder this fails, and every call comes through here.
link_hook() {
	{ ln -s "$1" "$bin/.hook-$$" && mv -f "$bin/.hook-$$" "$bin/rmguard-hook"; } 2>/dev/null
}

case $(readlink "$bin/rmguard-hook") in
'') link_hook "$native/rmguard-hook" ;;
"$native/rmguard-hook" | rmguard) ;;
*) link_hook rmguard ;; # Two platforms share this folder, as a container and its host may, so both need this script.
esac
exec "$bin/$native/$name" "$@"
