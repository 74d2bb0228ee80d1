-- For render.py: love . SHADER INPUT OUTPUT [NAME=VALUE ...]
local function bytes(path) return assert(io.open(path, "rb")):read("*a") end
local function image(path) return love.graphics.newImage(love.data.newByteData(bytes(path))) end

function love.errorhandler(message) print(message) os.exit(1) end

function love.load(args)
    local shader, input = love.graphics.newShader(bytes(args[1])), image(args[2])
    for i = 4, #args do
        local name, text = args[i]:match("(.+)=(.+)")
        local value = text:find("%.png$") and image(text) or loadstring("return {" .. text .. "}")()
        shader:send(name, type(value) == "table" and #value == 1 and value[1] or value)
    end
    local canvas = love.graphics.newCanvas(input:getDimensions())
    love.graphics.setShader(shader)
    love.graphics.setBlendMode("replace", "premultiplied")
    canvas:renderTo(function() love.graphics.draw(input) end)
    local output = assert(io.open(args[3], "wb"))
    output:write(canvas:newImageData():encode("png"):getString())
    output:close()
    love.event.quit()
end
