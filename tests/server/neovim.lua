-- Opens a file, waits for a diagnostic, takes the quick fix, and prints what happened.
-- arg[1] is the set-up from docs/editors.md, and arg[2] the file.
vim.cmd("filetype on")
dofile(arg[1])
vim.cmd.edit(arg[2])

local function wait_for(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "timed out")
end

wait_for(1)
local found = vim.diagnostic.get(0)[1]
io.write(string.format("%d:%d %s\n", found.lnum + 1, found.col, found.code))
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for(0)
io.write(vim.api.nvim_get_current_line(), "\n")
