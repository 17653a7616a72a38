<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.preprocessing.chunker.SpacyChunker</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>SpacyChunker</name>
    <description>Marks noun phrases that contain no other noun phrase.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.dkpro"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>spacy</key>
      <description>The directory of a spaCy model, or the name of an installed one. The default is the medium model of the language, such as de_core_news_md or en_core_web_md; for Turkish, it is a dictionary with rules.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
