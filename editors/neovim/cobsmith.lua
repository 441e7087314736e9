-- CAOS in Neovim 0.7 or later. Copy this file into the `plugin` folder beside your init.lua.

local server = { name = "cobsmith", cmd = { "cobsmith", "lsp" }, root_dir = vim.fn.getcwd() }

function server.on_attach(client, buffer)
  vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
  if vim.fn.has("nvim-0.10") == 1 then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if vim.fn.has("nvim-0.11") == 1 then
    vim.bo[buffer].completeopt = "menuone,noselect,popup"
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
  end
end

local client_id

local function attach(event)
  vim.bo[event.buf].commentstring = "* %s"
  if vim.lsp.start then
    vim.lsp.start(server)
  else -- Neovim 0.7
    client_id = client_id or vim.lsp.start_client(server)
    vim.lsp.buf_attach_client(event.buf, client_id)
  end
end

vim.api.nvim_create_autocmd("FileType", { pattern = "caos", callback = attach })
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.[cC][oO][sS]",
  command = "set filetype=caos",
})
