// Tokens that look the same in every language, and that no treebank has enough of to learn.
// Each function gives the end of the one that starts at `at`, or 0 if none does.
#pragma once

#include <string_view>

namespace hinshi {

// A URL, a bare domain, an e-mail address or a file name. Starts with a letter or a digit.
size_t address_end(std::string_view text, size_t at);

// "src/cli/main.rs" or "C:\Users", but not "and/or". Starts with a letter or a digit.
size_t path_end(std::string_view text, size_t at);

// "/usr/bin", "./run.sh", "~/notes" or ".git/config". Starts with a symbol.
size_t rooted_path_end(std::string_view text, size_t at);

// A command's option: "--dry-run", "--depth=2" or "-v".
size_t option_end(std::string_view text, size_t at);

// A hashtag, a handle or an HTML entity. Starts with a symbol.
size_t handle_end(std::string_view text, size_t at);

size_t emoticon_end(std::string_view text, size_t at);

// One emoji, with its modifiers and all that is joined to it.
size_t emoji_end(std::string_view text, size_t at);

}  // namespace hinshi
