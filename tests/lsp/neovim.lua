-- Uses the server as a person would, in the open script, and prints what came of it as JSON.

local function wait_for(condition)
  assert(vim.wait(60000, condition, 20), "the server did not answer")
end

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

local function changed_by(action)
  local tick = vim.b.changedtick
  action()
  wait_for(function() return vim.b.changedtick ~= tick end)
end

local function found(rule)
  return vim.tbl_filter(function(each) return each.code == rule end, vim.diagnostic.get(0))[1]
end

local function use()
  wait_for(function() return found("comment-swallows-code") end)
  local finding = found("comment-swallows-code")
  local seen = { underlined = lines()[finding.lnum + 1]:sub(finding.col + 1, finding.end_col) }
  if vim.fn.has("nvim-0.10") == 1 then
    wait_for(function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
    wait_for(function() return #(vim.lsp.semantic_tokens.get_at_pos(0, 0, 0) or {}) > 0 end)
  end

  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  vim.ui.select = function(items, _, choose) choose(items[1], 1) end
  changed_by(vim.lsp.buf.code_action)
  vim.fn.search("gsub \\zsspin")
  changed_by(function() vim.lsp.buf.rename("roll") end)
  changed_by(function() (vim.lsp.buf.formatting or vim.lsp.buf.format)({ async = true }) end)
  seen.lines = lines()
  return seen
end

local worked, result = pcall(use)
io.stdout:write(vim.json.encode(worked and result or { failure = result }))
vim.cmd("quitall!")
