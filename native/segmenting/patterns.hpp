// Rules for the tokens that look the same in every language, and are too rare in treebanks to
// learn. Each function returns the end of the token that starts at `position`, or 0 if none starts
// there.
#pragma once

#include <string_view>

namespace hinshi {

// A URL, a bare domain, an e-mail address or a file name. Starts with a letter or a digit.
size_t address_end(std::string_view text, size_t position);

// "src/cli/main.rs" or "C:\Users", but not "and/or". Starts with a letter or a digit.
size_t path_end(std::string_view text, size_t position);

// "/usr/bin", "./run.sh", "~/notes" or ".git/config". Starts with a symbol.
size_t rooted_path_end(std::string_view text, size_t position);

// A command's option: "--dry-run", "--depth=2" or "-v".
size_t option_end(std::string_view text, size_t position);

// A hashtag, a handle or an HTML entity. Starts with a symbol.
size_t handle_end(std::string_view text, size_t position);

// ":-)", "<3" and the like.
size_t emoticon_end(std::string_view text, size_t position);

// One emoji, with its modifiers and all that is joined to it.
size_t emoji_end(std::string_view text, size_t position);

}  // namespace hinshi
