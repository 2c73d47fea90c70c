-- For wrk, with one connection a thread: each posts the same war to a campaign of its own.
-- Arguments: a file of "path token" lines, and a file of actions.
local threads = 0

function setup(thread)
  threads = threads + 1
  thread:set("number", threads)
end

function init(arguments)
  local campaigns = {}
  for line in io.lines(arguments[1]) do campaigns[#campaigns + 1] = line end
  local path, token = campaigns[number]:match("(%S+) (%S+)")
  local headers = { ["Authorization"] = "Bearer " .. token, ["Content-Type"] = "application/json" }
  requests, position = {}, 1
  for action in io.lines(arguments[2]) do
    requests[#requests + 1] = wrk.format("POST", path, headers, action)
  end
end

function request()
  return requests[math.min(position, #requests)]
end

function response()
  position = position + 1
end
