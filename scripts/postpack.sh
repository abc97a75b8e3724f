#!/bin/sh
# Run by `npm pack`: adds the bundle to the tarball that it has just written.
#
# This cannot be a prepack or prepare script. If a package has either, `npm install -g <Git URL>`
# leaves a link to a temporary clone that npm then deletes.
set -eu
if [ "${npm_config_dry_run-}" = true ]; then exit; fi

destination=$(cd "${INIT_CWD:-.}" && cd "${npm_config_pack_destination:-.}" && pwd)
tarball=$destination/$npm_package_name-$npm_package_version.tgz
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
tar -xzf "$tarball" -C "$staging"
# If the build fails, no tarball is left that lacks the bundle.
rm "$tarball"

if command -v deno >/dev/null; then
  set -- deno
else
  set -- npx --yes "deno@$(node -p 'Object.values(require("./package.json").optionalDependencies)[0]')"
fi
"$@" task --quiet build "$staging/package/dist" >&2

# Under node_modules Deno looks for no deno.json, which the sources need. So these use the bundle.
for source in functions/*.ts; do
  cat >"$staging/package/$source" <<END
$(head -n 1 "$source")
Deno.args.unshift("$(basename "$source" .ts)");
await import("../dist/functions-main.js");
END
done

npm pack --ignore-scripts --silent --pack-destination "$destination" "$staging/package" >/dev/null
