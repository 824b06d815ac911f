// The board's page in a real browser. After `cargo build`: node --test tests/browser/board.test.mjs
// UPDATE=1 rewrites docs/images/board.png.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { folder, html as pageOf, open, root } from './browser.mjs'

const board = (...args) => pageOf('board', ...args)
const demo = () => JSON.parse(readFileSync(join(root, 'fixtures/demo.json')))
const readAt = Date.parse(demo().swept_at)
const whose = page => page.getByRole('combobox', { name: 'Whose move' })
const bars = page => page.locator('.chart tbody th').allTextContents()

/** The board of the demo after `change` has altered its snapshot. */
function boardOf(change, ...args) {
  const snapshot = demo()
  change(snapshot, snapshot.repositories[0])
  writeFileSync(join(folder, 'changed.json'), JSON.stringify(snapshot))
  return board('--from', join(folder, 'changed.json'), ...args)
}

async function shown(page) {
  const texts = await page.locator('.row').evaluateAll(rows => rows.filter(row => row.checkVisibility()).map(row => row.textContent))
  return texts.map(text => Number(text.match(/#(\d+)/)[1]))
}

test('search looks in folded rows and findings, and clearing it folds them again', async t => {
  const page = await open(t, board('--demo'))
  const before = await shown(page)
  assert.ok(before.includes(922) && !before.includes(923))
  for (const [words, numbers] of [['RESUMABLE', [923]], ['deleted old', [921]], ['#911', [911]], ['nowhere', []]]) {
    await page.getByRole('searchbox').fill(words)
    assert.deepEqual(await shown(page), numbers, words)
  }
  assert.equal(await page.locator('output').textContent(), 'No matches')
  await page.getByRole('searchbox').fill('')
  assert.deepEqual(await shown(page), before)
})

test('the member filter matches whole names, and works with the search', async t => {
  const page = await open(t, board('--demo'))
  await whose(page).selectOption({ label: 'Reviewer' })
  assert.deepEqual(await shown(page), [924])
  await whose(page).selectOption({ label: 'Reviewer2' })
  await page.getByRole('searchbox').fill('exports')
  assert.deepEqual(await shown(page), [918])
})

test('the keyboard alone searches, unfolds a finding and clears', async t => {
  const page = await open(t, board('--demo'))
  const finding = page.getByText('The old file is deleted')
  await page.keyboard.type('/in place')
  assert.deepEqual([await shown(page), await finding.isVisible()], [[921], false])
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  assert.ok(await finding.isVisible())
  await page.keyboard.press('Escape')
  assert.ok((await shown(page)).includes(922))
})

test('with scripts off, everything still unfolds and no dead control shows', async t => {
  const page = await open(t, board('--demo'), { javaScriptEnabled: false })
  const draft = page.getByText('resumable downloads')
  assert.deepEqual([await page.getByRole('searchbox').isVisible(), await draft.isVisible()], [false, false])
  await page.getByRole('heading', { name: 'Drafts' }).click()
  assert.ok(await draft.isVisible())
})

test('it fits a phone and a wide screen, in light and in dark', async t => {
  const backgrounds = new Set()
  for (const colorScheme of ['light', 'dark']) {
    for (const width of [360, 1600]) {
      const page = await open(t, board('--demo', '--all'), { colorScheme, viewport: { width, height: 800 } })
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width)
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
    }
  }
  assert.equal(backgrounds.size, 2)
  if (process.env.UPDATE) {
    const page = await open(t, board('--demo'), { now: readAt, viewport: { width: 1200, height: 760 } })
    await page.screenshot({ path: join(root, 'docs/images/board.png') })
  }
})

test('3,000 pull requests stay under 3 MB, and can all be searched', async t => {
  const snapshot = JSON.parse(readFileSync(join(root, 'fixtures/demo.json')))
  const [repository] = snapshot.repositories
  const pulls = repository.pull_requests
  repository.pull_requests = Array.from({ length: 3000 }, (_, index) => {
    const pull = pulls[index % pulls.length]
    return { ...pull, number: index + 1, title: `${pull.title} in part-${index + 1}-of the code` }
  })
  writeFileSync(join(folder, 'large.json'), JSON.stringify(snapshot))
  const html = board('--from', join(folder, 'large.json'))
  assert.ok(html.length < 3_000_000, `${html.length} bytes`)
  const page = await open(t, html)
  await page.getByRole('searchbox').fill('part-2999-of')
  assert.deepEqual(await shown(page), [2999])
})


test('filters are kept in the address by name, and one button clears them', async t => {
  const page = await open(t, board('--demo'))
  await whose(page).selectOption({ label: 'Reviewer2' })
  await page.getByRole('searchbox').fill('exports')
  // Playwright learns of a new address a moment after the page has set it, so page.url() could be out of date.
  await page.waitForURL(address => address.hash === '#q=exports&who=Reviewer2')
  await page.reload()
  assert.deepEqual(await shown(page), [918])
  await page.getByRole('button', { name: 'Clear filters' }).click()
  await page.waitForURL(address => !address.href.includes('#'))
  assert.ok((await shown(page)).includes(922))
  assert.deepEqual(await shown(await open(t, board('--demo'), { fragment: '#who=Gone' })), [])
})

test('a repository can be picked, and its whole name finds no other', async t => {
  const page = await open(t, boardOf((snapshot, app) => {
    snapshot.repositories.push({ ...app, name: 'acme/app-docs', id: 'docs', merged: [], pull_requests: [{ ...app.pull_requests[0], number: 1 }] })
  }))
  await page.getByRole('searchbox').fill('acme/app')
  assert.deepEqual([(await shown(page)).includes(902), (await shown(page)).includes(1)], [true, false])
  await page.getByRole('searchbox').fill('')
  await page.getByRole('combobox', { name: 'Repository' }).selectOption('acme/app-docs')
  assert.deepEqual(await shown(page), [1])
})

test('search keeps to one field, reads through backticks, and unfolds its match', async t => {
  const page = await open(t, boardOf((_, app) => { app.pull_requests[0].title = 'fix: keep `HeaderMap`s in order' }))
  for (const [words, numbers] of [['`headermap`s', [902]], ['HeaderMaps', [902]], ['order#902', []], ['stored', [921]]]) {
    await page.getByRole('searchbox').fill(words)
    assert.deepEqual(await shown(page), numbers, words)
  }
  assert.ok(await page.getByText('The old file is deleted').isVisible())
})

test('the chart follows the filters, and a bar filters by its member', async t => {
  const page = await open(t, board('--demo'))
  await page.getByRole('searchbox').fill('exports')
  assert.deepEqual(await bars(page), ['Reviewer2'])
  await page.getByRole('searchbox').fill('')
  await page.locator('.chart').getByRole('button', { name: 'Reviewer', exact: true }).click()
  assert.deepEqual([await shown(page), await bars(page)], [[924], ['Reviewer']])
})

test('the chart keeps whoever has been waited on longest', async t => {
  const text = boardOf((_, app) => {
    const writers = Array.from({ length: 10 }, (_, index) => `Dev${index}`)
    const [oldest, young] = [902, 924].map(number => app.pull_requests.find(pull => pull.number === number))
    const asking = (pull, number, name) => ({ ...pull, number, body: `Owner: Ada\nReviewer: ${name}` })
    app.policy.content.text = JSON.stringify({ writers: [...writers, 'Ada', 'Zed'] })
    app.pull_requests = [asking(oldest, 1, 'Zed'), ...[...writers, ...writers].map((name, index) => asking(young, index + 2, name))]
  })
  for (const javaScriptEnabled of [true, false]) {
    assert.equal((await bars(await open(t, text, { javaScriptEnabled }))).at(-1), 'Zed')
  }
})

test('the warning about an armed pull request leads to it, and its row says how grave it is', async t => {
  const page = await open(t, board('--demo'), { fragment: '#q=exports' })
  await page.locator('.risk:not(.red-base)').getByRole('link').click()
  await page.getByText('The old file is deleted').waitFor()
  assert.equal(await page.locator('.row:target summary').textContent(), '1 finding, P1')
  await page.getByRole('button', { name: 'Show only these' }).click()
  assert.deepEqual(await shown(page), [921])
})

test('a page that is days old says so, but the demo never is', async t => {
  const notice = async (text, hours) => (await open(t, text, { now: readAt + hours * 3_600_000 })).getByText('days old').isVisible()
  const saved = boardOf(() => {})
  assert.deepEqual([await notice(saved, 1), await notice(saved, 80), await notice(board('--demo'), 8000)], [false, true, false])
})

test('neither an unread pull request nor an empty filter reads as an all-clear', async t => {
  const unread = await open(t, boardOf((_, app) => {
    app.merged = []
    app.pull_requests = [{ ...app.pull_requests[0], details: { read_at: demo().swept_at, failures: [{ kind: 'server', message: 'GitHub failed' }] } }]
  }))
  assert.match(await unread.locator('main h2').textContent(), /^Could not be read/)
  assert.match(await (await open(t, board('--demo', '--for', 'mona'))).locator('.empty').textContent(), /^Nothing matches, out of 17 open/)
})

test('on a phone every target is large enough to tap', async t => {
  const page = await open(t, board('--demo', '--all'), { viewport: { width: 360, height: 8000 } })
  const tooSmall = await page.locator('a, button, input, select, summary').evaluateAll(targets =>
    targets.filter(target => target.checkVisibility() && target.getBoundingClientRect().height < 44).map(target => target.textContent))
  assert.deepEqual(tooSmall, [])
})

test('printing gives every row, with scripts or without', async t => {
  for (const javaScriptEnabled of [true, false]) {
    const page = await open(t, board('--demo', '--limit', '1'), { javaScriptEnabled })
    const onScreen = await shown(page)
    await page.emulateMedia({ media: 'print' })
    assert.deepEqual([onScreen.length < 18, (await shown(page)).length], [true, 18])
  }
})

test('a red base is named above the groups, with whose move it is', async t => {
  const page = await open(t, board('--demo'))
  const said = await page.locator('.red-base').innerText()
  assert.equal(said, 'main is red in integration since #926 merged: Dev4 to mend the base (35m). It holds up #927.')
})

test('a follow-up comes before the open pull requests, and is among its owner\'s moves', async t => {
  const page = await open(t, board('--demo'))
  assert.match(await page.locator('main h2').first().textContent(), /^Merged, with findings to answer/)
  assert.equal((await shown(page))[0], 913)
  await whose(page).selectOption('Dev2')
  assert.equal((await shown(page)).includes(913), false)
  await whose(page).selectOption('Dev3')
  assert.equal((await shown(page)).includes(913), true)
})

test('on a phone the first screen shows what is ready to merge', async t => {
  const page = await open(t, board('--demo'), { viewport: { width: 390, height: 844 } })
  const ready = await page.getByText('cover the retry budget').boundingBox()
  assert.ok(ready.y + ready.height <= 844, `it ends at ${ready.y + ready.height}`)
})

test('the search box stays where it is as one types', async t => {
  for (const width of [390, 800, 1280]) {
    const page = await open(t, board('--demo'), { viewport: { width, height: 844 } })
    await page.evaluate(() => scrollTo(0, 60))
    const box = page.getByRole('searchbox')
    const before = await box.boundingBox()
    for (const words of ['e', 'exports', 'nowhere']) {
      await box.fill(words)
      assert.deepEqual(await box.boundingBox(), before, `${words} at ${width}`)
    }
  }
})

test('search finds names, cut ones too, labels and addresses, and not a part of the repository\'s name', async t => {
  const reviewers = [...Array.from({ length: 12 }, (_, index) => `LongNamedReviewer${index}`), 'Dev30', 'Zoë']
  const page = await open(t, boardOf((_, app) => {
    app.name = 'acme/upload-service'
    const policy = JSON.parse(app.policy.content.text)
    app.policy.content.text = JSON.stringify({ ...policy, writers: [...policy.writers, ...reviewers] })
    app.pull_requests.find(pull => pull.number === 924).body = `Owner: Dev2\nReviewer: ${reviewers.join(', ')}`
  }))
  const address = 'https://github.example/acme/upload-service/pull'
  for (const [words, numbers] of [
    ['service', []],
    ['upload- exports', []],
    ['zoë', [924]],
    ['@Dev3 exports', [918]],
    ['@Dev3 idle', []],
    ['@dev30', [924]],
    ['bug headers', [902]],
    [`${address}/911/files#diff-1`, [911]],
    [`${address}/91`, []],
    ['upload-service#911', [911]],
  ]) {
    await page.getByRole('searchbox').fill(words)
    assert.deepEqual(await shown(page), numbers, words)
  }
})

test('a saved filter for armed pull requests shows nothing on a day when none is armed', async t => {
  const text = boardOf((_, app) => { app.pull_requests = app.pull_requests.filter(pull => pull.number !== 921) })
  const page = await open(t, text, { fragment: '#armed=1' })
  assert.deepEqual(await shown(page), [])
  assert.match(await page.locator('output').textContent(), /^No matches among those armed/)
  await page.getByRole('button', { name: 'Clear filters' }).click()
  assert.ok((await shown(page)).includes(922))
})

test('the keyboard keeps its place when the chart or the filters change', async t => {
  const page = await open(t, board('--demo'))
  const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.textContent)
  await page.locator('.chart').getByRole('button', { name: 'Reviewer', exact: true }).focus()
  for (const key of ['Enter', 'Enter']) {
    await page.keyboard.press(key)
    assert.equal(await focused(), 'Reviewer')
  }
  await page.getByRole('searchbox').fill('resumable')
  await page.getByRole('link', { name: 'resumable downloads' }).focus()
  await page.keyboard.press('Escape')
  assert.equal(await focused(), 'feat: resumable downloads')
  await page.getByRole('searchbox').fill('exports')
  await page.getByRole('button', { name: 'Clear filters' }).focus()
  await page.keyboard.press('Enter')
  assert.equal(await focused(), 'search')
})

test('a rate limit is said once, and never under a count of nothing', async t => {
  const page = await open(t, boardOf((snapshot, app) => {
    Object.assign(app, { listed: false, pull_requests: [], merged: [] })
    const limited = repo => ({ repo, number: null, kind: 'rate-limit', message: 'the rate limit is used up' })
    snapshot.problems = ['acme/app', ...Array.from({ length: 11 }, (_, index) => `acme/app${index}`)].map(limited)
  }))
  const header = await page.locator('header').innerText()
  assert.equal(header.match(/rate limit is used up/g).length, 1)
  assert.match(header, /An unknown number of open pull requests[^]*and 7 more: the rate limit/)
})
