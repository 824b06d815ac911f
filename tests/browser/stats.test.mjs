// The page of `stats` in a real browser. After `cargo build`: node --test tests/browser/stats.test.mjs
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { html, open } from './browser.mjs'

const month = html('stats', '--demo')

test('with scripts off it gives the answer, both charts and the policy lines', async t => {
  const page = await open(t, month, { javaScriptEnabled: false })
  assert.match(await page.locator('.answer').textContent(), /\d+ of 24 pull requests merged over/)
  const merged = await page.locator('#weeks tbody td:nth-child(3)').allTextContents()
  assert.equal(merged.reduce((sum, count) => sum + Number(count), 0), 24)
  const left = async (selector, index) => (await page.locator(selector).nth(index).boundingBox()).x
  const [slowBot, quickBot, period] = [await left('circle.review', 0), await left('circle.review', 1), await left('line.period', 0)]
  assert.ok(quickBot < slowBot && slowBot < period, `${quickBot} ${slowBot} ${period}`)
  assert.equal(JSON.parse(await page.locator('pre').textContent()).sweep.quiet_period, '8m')
})

test('it fits a phone and a wide screen, in light and in dark', async t => {
  const backgrounds = new Set()
  for (const [colorScheme, width] of [['light', 360], ['dark', 360], ['light', 1400]]) {
    const page = await open(t, month, { colorScheme, viewport: { width, height: 800 } })
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width)
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
  }
  assert.equal(backgrounds.size, 2)
})

test('the keyboard reaches each table and then the gravest finding', async t => {
  const page = await open(t, month)
  for (let presses = 0; presses < 4; presses += 1) await page.keyboard.press('Tab')
  assert.match(await page.evaluate(() => document.activeElement.href), /#discussion_r\d+$/)
})
