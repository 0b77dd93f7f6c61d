#!/usr/bin/env node
// Starts this platform's rmguard. Agents never come through here: `rmguard install` copies the programs for them.
'use strict';
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

function fail(message) {
  console.error(`rmguard: ${message}`);
  process.exit(2);
}

function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@rmguard/${platform}`;
  if (!(name in require('./package.json').optionalDependencies)) fail(`there is no package for ${platform}`);
  try {
    return require.resolve(`${name}/rmguard${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    return fail(`the package ${name} is missing; install rmguard again on this machine, without --omit=optional`);
  }
}

// npx puts this launcher on the PATH for one run. Seeing it there, install would not offer a lasting place.
function isOwnBin(folder) {
  return fs.existsSync(folder) && fs.realpathSync(folder) === path.join(__dirname, '..', '.bin');
}
process.env.PATH = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => !isOwnBin(folder)).join(path.delimiter);

const program = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  // On Windows the console tells the program itself, and kill would give it no time to finish.
  process.on(signal, () => process.platform === 'win32' || program.kill(signal));
}
program.on('error', (error) => fail(error.message));
program.on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]));
