// Starts a real browser for the tests of the pages. CHROMIUM names it if it is not `chromium` on the PATH.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import { after } from 'node:test'
import { fileURLToPath, pathToFileURL } from 'node:url'

const PLAYWRIGHT = '1.64.1'
export const root = fileURLToPath(new URL('../..', import.meta.url))
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target')
const packages = join(target, `playwright-${PLAYWRIGHT}`)
if (!existsSync(join(packages, 'node_modules/playwright-core'))) {
  execFileSync('npm', ['install', '--silent', '--ignore-scripts', '--prefix', packages, `playwright-core@${PLAYWRIGHT}`])
}
const { chromium } = createRequire(join(packages, 'tool.js'))('playwright-core')
const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map(folder => join(folder, 'chromium')).find(existsSync)
assert.ok(executablePath, 'install chromium, or set CHROMIUM')
const browser = await chromium.launch({ executablePath })
export const folder = mkdtempSync(join(tmpdir(), 'pages-'))
after(async () => {
  await browser.close()
  rmSync(folder, { recursive: true })
})

/** The page that a command writes. It exits 2 for one that is incomplete. */
export function html(...args) {
  try {
    return execFileSync(join(target, 'debug/pr-sweep'), [...args, '--format', 'html'], { env: {}, maxBuffer: 1 << 26, stdio: 'pipe' })
  } catch (error) {
    assert.match(String(error.stdout), /INCOMPLETE/, String(error.stderr))
    return error.stdout
  }
}

/** Fails the test on any console message, script error or request beyond the page itself. */
export async function open(t, text, { fragment = '', now, ...options } = {}) {
  const file = join(folder, 'page.html')
  writeFileSync(file, text)
  const address = pathToFileURL(file).href
  const page = await browser.newPage({ offline: true, ...options })
  if (now) await page.clock.setFixedTime(now)
  const faults = []
  page.on('console', message => faults.push(message.text()))
  page.on('pageerror', error => faults.push(error.message))
  page.on('request', request => request.url().startsWith(address) || faults.push(request.url()))
  t.after(async () => {
    await page.close()
    assert.deepEqual(faults, [])
  })
  await page.goto(address + fragment)
  return page
}
