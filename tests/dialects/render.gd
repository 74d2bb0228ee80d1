# For render.py: godot3 -s render.gd, with "SHADER INPUT OUTPUT [NAME=VALUE ...]" in $CASE.
extends SceneTree

func texture(path):
	var image = Image.new()
	image.load(path)
	var result = ImageTexture.new()
	result.create_from_image(image, Texture.FLAG_FILTER)
	return result

func rectangle(picture, material):
	var node = TextureRect.new()
	node.texture = picture
	node.material = material
	root.add_child(node)

func mesh(shape, size, material):
	var node = MeshInstance.new()
	shape.size = size
	node.mesh = shape
	node.material_override = material
	node.extra_cull_margin = 1000
	root.add_child(node)

func save(path):
	for _frame in 3:
		yield(VisualServer, "frame_post_draw")
	var image = root.get_texture().get_data()
	image.flip_y()
	image.convert(Image.FORMAT_RGBA8)
	image.save_png(path)

func _initialize():
	var words = Array(OS.get_environment("CASE").split(" "))
	var file = File.new()
	file.open(words[0], File.READ)
	var code = file.get_as_text()
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	for i in range(3, words.size()):
		var pair = words[i].split("=")
		var value = {0: "%s", 1: "Vector2(%s)", 3: "Color(%s)"}[pair[1].count(",")] % pair[1]
		material.set_shader_param(pair[0], texture(pair[1]) if ".png" in value else str2var(value))

	if "spatial" in code:
		# A floor at y = 0. What the camera sees of it is the shader's input.
		var camera = Camera.new()
		camera.set_perspective(50, 0.5, 100)
		camera.transform = Transform(Basis(), Vector3(1, 4, 3)).looking_at(Vector3(0, 0, -1), Vector3.UP)
		root.add_child(camera)
		var ground = ShaderMaterial.new()
		ground.shader = Shader.new()
		ground.shader.code = "shader_type spatial; render_mode unshaded; void fragment() { ALBEDO = 0.5 + 0.4 * sin(UV.xyx * vec3(50, 70, 90)); }"
		mesh(PlaneMesh.new(), Vector2(100, 100), ground)
		yield(save(words[1]), "completed")
		mesh(QuadMesh.new(), Vector2(2, 2), material)
	else:
		root.set_transparent_background(not "SCREEN_TEXTURE" in code)
		if not root.transparent_bg:
			rectangle(texture(words[1]), null)
		rectangle(texture(words[1]), material)
	yield(save(words[2]), "completed")
	quit()
